pir exact 1 release 3.1
{
    ^%arg_0 "my \"x\"\n\xff" {stop_gradient:true} : tensor<2xf32,layout=NHWC,lod=[[0,2]],offset=8,device=gpu>
    (%0, %1, %2) = "cf.stack_create" () {} : () -> cf.stack, cf.inlet, cf.outlet
    (%3, %4, %5, %6, %7, %8, %9) = "my.types" () {} : () -> pd_op.selectedrows<-1x2xbf16>, pd_op.tensor_array<2xi64>, pd_op.sparsecootensor<2xc64>, pd_op.sparsecsrtensor<2x2xf16>, vec[tensor<b>,<<NULL TYPE>>], f32, opaque<"my.box<1>">
    () = "my.attributes" (%3, <<NULL VALUE>>) {a:(Int32)-1,"a b":true,b:(Int64)9007199254740993,c:(Index)2,d:(Float)0.1,e:(Double)nan(0x7ff8000000000001),f:(Float)-0,g:(Double)-inf,h:"s\\",i:[(Int32)1,["a"],[]],j:(pd_op.IntArray)[1,-1],k:(pd_op.DataType)float16,l:(pd_op.Place)Place(custom_device:0,"npu"),m:(Opaque)"<a|b>",n:(Complex64)(1,-0),o:(Complex128)(0.1,2),p:(Pointer)0x1f,q:(TensorName)"w",r:(Type)vec[f32],s:(pd_op.DataLayout)NHWC} : (pd_op.selectedrows<-1x2xbf16>, <<NULL TYPE>>) -> {
        ^%arg_1 {} : tensor<u8>
    }
}
